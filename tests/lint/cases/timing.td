include "small.td"

def NOP : Inst<(outs), (ins), "nop", []>;
def COUNT : Register<"count", i16> { let isReserved = true; }
class Step<string text> : Inst<(outs GPR:$d), (ins GPR:$a), text # " $d, $a", [(set $d, (add $a, 1))]>;

let Latency = 0 in def INSTANT : Step<"instant">; // error timing: Latency must be from 1 to 255
let DelaySlots = 1 in def DELAYED : Step<"delayed">; // error timing: only a branch, a call or a return
def Endless : Hazard<9>; // error timing: Length must be from 0 to 8
let ResultHazard = Hazard<1> in
def LEAP : Inst<(outs), (ins bb:$to), "leap $to", [(br $to)]>; // error timing: cannot have a hazard
let DelaySlots = 1 in
def THROUGH : Inst<(outs), (ins GPR:$p), "jump ($p)", [(brind (load $p))]>; // error timing: cannot load or store

def START : Inst<(outs), (ins GPR:$n), "start $n", [(set COUNT, $n)]>;
def END : Inst<(outs), (ins bb:$top), "end $top", [(set COUNT, (sub COUNT, 1)), (brcond (setne COUNT, 0), $top)]>;
def : CountedLoop<START, END>; // error timing: the End must take a label; (setne COUNTER, 1)
