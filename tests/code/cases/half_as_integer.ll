; MACHINES: x86_64
; EXITS: 25
; Older clangs keep __fp16 in an i16. 0x4A40 is 12.5.
@single = global float 12.5

declare i16 @llvm.convert.to.fp16.f32(float)
declare double @llvm.convert.from.fp16.f64(i16)

define i32 @main() {
  %x = load volatile float, ptr @single
  %bits = call i16 @llvm.convert.to.fp16.f32(float %x)
  %back = call double @llvm.convert.from.fp16.f64(i16 %bits)
  %twice = fadd double %back, %back
  %whole = fptosi double %twice to i32
  %right = icmp eq i16 %bits, u0x4A40
  %status = select i1 %right, i32 %whole, i32 1
  ret i32 %status
}
