// The addressing modes. A form's Inst is the three bits that stand for it in the middle of an opcode, and its
// Extension is what follows the opcode. A cycle costs 2.

def byte : Immediate<i8>;
def word : Immediate<i16>;
def symbol : Symbol<i16>;
def page_zero : Immediate<i16, (in_range 0, 255)>;

// ca65 takes no negative numbers.
def low_byte : Transform<(and value, 0xff), "<($)">;
def high_byte : Transform<(and (srl value, 8), 0xff), ">($)">;
def unsigned : Transform<(and value, 0xffff)>;

class Short<OperandMode mode, bits<3> number, dag inputs, string text, dag meaning, int cycles>
    : Form<mode, inputs, text, meaning> {
  bits<8> at;
  bits<3> Inst = number;
  bits<8> Extension = at;
  let Cost = !mul(cycles, 2);
}
class Long<OperandMode mode, bits<3> number, dag inputs, string text, dag meaning, int cycles>
    : Form<mode, inputs, text, meaning> {
  bits<16> at;
  bits<3> Inst = number;
  bits<16> Extension = at;
  let Cost = !mul(cycles, 2);
}

// Where every instruction that reaches memory can reach.
multiclass Reach<OperandMode mode> {
  def _symbol : Long<mode, 0b011, (ins symbol:$at), "$at", (i16 $at), 2>;
  def _page_zero : Short<mode, 0b001, (ins page_zero:$at), "$at", (i16 $at), 1> { let isAlias = true; }
  def _number : Long<mode, 0b011, (ins Immediate<i16, (setne (srl value, 8), 0)>:$at), "${at:unsigned}", (i16 $at), 2> {
    let isAlias = true;
  }
  def _by_x : Long<mode, 0b111, (ins symbol:$at, IndexX:$x), "$at,$x", (add (zext $x), $at), 2>;
}

// What `inc` and the shifts change in place.
def Variable : OperandMode<i16>;
defm variable : Reach<Variable>;

// What the accumulator is loaded from and stored to.
def Address : OperandMode<i16>;
defm address : Reach<Address>;
def by_y : Long<Address, 0b110, (ins symbol:$at, IndexY:$y), "$at,$y", (add (zext $y), $at), 2>;
def indirect : Short<Address, 0b100, (ins Pair:$at, IndexY:$y), "($at),$y", (add $at, (zext $y)), 3>;

// The second operand of arithmetic.
def Source : OperandMode<i8>;
def immediate : Short<Source, 0b010, (ins byte:$at), "#${at:low_byte}", (i8 $at), 0>;
def in_cell : Short<Source, 0b001, (ins Cell:$at), "$at", (i8 $at), 1>;
def in_memory : Form<Source, (ins Address:$at), "$at", (load $at)> {
  bits<3> at;
  bits<3> Inst = at;
}
def : Pat<(i8 (trunc symbol:$s)), (immediate (low_byte $s))>;
def : Pat<(i8 (trunc (srl symbol:$s, 8))), (immediate (high_byte $s))>;

// What an instruction takes from the one before. Subtraction sets the carry if there is no borrow.
def Carry : OperandMode<i1>;
def carry_in : Form<Carry, (ins), "", (i1 C)>;
def Borrow : OperandMode<i1>;
def borrow_in : Form<Borrow, (ins), "", (not C)>;

def Condition : OperandMode<i1>;
multiclass When<string set_text, string clear_text, bits<2> number, Register flag> {
  def _set : Form<Condition, (ins), set_text, (i1 flag)> { bits<3> Inst = {number, 1}; }
  def _clear : Form<Condition, (ins), clear_text, (not flag)> { bits<3> Inst = {number, 0}; }
}
defm n : When<"mi", "pl", 0, N>;
defm v : When<"vs", "vc", 1, V>;
defm c : When<"cs", "cc", 2, C>;
defm z : When<"eq", "ne", 3, Z>;
