// The assembler picks the length of a branch, so any distance will do.
def JMP : Inst<(outs), (ins bb:$target), "jmp $target", [(br $target)]>;
def JCC : Inst<(outs), (ins Condition:$if, bb:$target), "j$if $target", [(brcond $if, $target)]>;
def JMPr : Inst<(outs), (ins RM64:$target), "jmpq *$target", [(brind $target)]>;

class Push<dag inputs, string text, dag pushed, list<dag> others = []>
    : Inst<(outs), inputs, text, [(store pushed, (sub RSP, 8)), (set RSP, (sub RSP, 8))] # others>;

def PUSH : Push<(ins GR64:$src), "pushq $src", (i64 $src)>;
def POP : Inst<(outs GR64:$dst), (ins), "popq $dst", [(set $dst, (load RSP)), (set RSP, (add RSP, 8))]>;

def CALL : Push<(ins callee:$target), "call ${target}@PLT", (next_address), [(call $target)]>;
def CALLr : Push<(ins RM64:$target), "callq *$target", (next_address), [(call $target)]>;
// The prefixes pad it to the 16 bytes that the linker knows, and may replace.
def LOCATE_PER_THREAD : Push<(ins per_thread:$symbol),
                             ".byte 0x66\nleaq ${symbol}@TLSGD(%rip), %rdi\n"
                             ".byte 0x66, 0x66, 0x48\ncall __tls_get_addr@PLT",
                             (next_address), [(call (thread_locator $symbol))]>;
def TAIL_JMP : Inst<(outs), (ins callee:$target), "jmp ${target}@PLT", [(tailcall $target)]>;
def TAIL_JMPr : Inst<(outs), (ins TailTarget:$target), "jmpq *$target", [(tailcall $target)]>;
def RET : Inst<(outs), (ins), "ret", [(ret (load RSP)), (set RSP, (add RSP, 8))]>;

def UD2 : Inst<(outs), (ins), "ud2", [(trap)]>;

// The C library keeps the stack protector's guard among each thread's own data.
let hasSideEffects = true in
def LOAD_STACK_GUARD : Inst<(outs GR64:$dst), (ins), "movq %fs:40, $dst", []>;
def stack_guard : Intrinsic<"llvm.stackguard", [i64], []>;
def : Pat<(stack_guard), (LOAD_STACK_GUARD)>;

// Rust's locks and channels ask for this while they spin.
let hasSideEffects = true in def PAUSE : Inst<(outs), (ins), "pause", []>;
def spin_hint : Intrinsic<"llvm.x86.sse2.pause", [], []>;
def : Pat<(spin_hint), (PAUSE)>;

// __builtin_prefetch. Its locality says how near the data is to come, and any hint serves for a write too.
def prefetch : Intrinsic<"llvm.prefetch.p0", [], [i64, i32, i32, i32]>;
foreach locality = 0...3 in {
  defvar hints = ["nta", "t2", "t1", "t0"];
  defvar hint = hints[locality];
  let hasSideEffects = true in
  def PREFETCH_#hint : Inst<(outs), (ins Address:$address), "prefetch" # hint # " $address", []>;
  def : Behaviour<!cast<Instruction>("PREFETCH_" # hint), []>;
  def : Pat<(prefetch Address:$address, imm, locality, imm), (!cast<Instruction>("PREFETCH_" # hint) $address)>;
}
