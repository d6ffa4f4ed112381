; MACHINES: x86_64
; EXITS: 15
; An input that names an output's register is tied to it, and a tied input may be in memory itself.
@from = global [3 x i8] c"\01\02\04"
@to = global [3 x i8] zeroinitializer

define i32 @main() {
  %named = call i32 asm "", "={r10},{r11},{r10}"(i32 64, i32 8)
  call void asm "", "=*rm,*0"(ptr elementtype([3 x i8]) @to, ptr elementtype([3 x i8]) @from)
  %copied = load i8, ptr getelementptr (i8, ptr @to, i32 2)
  %loaded = call i8 asm "", "=r,*0"(ptr elementtype(i8) @from)
  %later = call i8 asm "", "=m|r,r|0"(i8 2)
  %some = add i8 %copied, %loaded
  %more = add i8 %some, %later
  %wide = zext i8 %more to i32
  %all = add i32 %named, %wide
  ret i32 %all
}
