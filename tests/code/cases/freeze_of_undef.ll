; MACHINES: x86_64 aarch64 riscv64 msp430 m8c blackfin spu avr mos6502 dcpu16
; EXITS: 0
; However undef or poison reaches a freeze, all uses of the result see one value. Each function gives whether they do.
@cell = global i16 0

define i1 @agrees(i16 %passed) noinline {
  %stored = load volatile i16, ptr @cell
  %same = icmp eq i16 %passed, %stored
  ret i1 %same
}

define i1 @never_stored() noinline {
  %local = alloca i16
  %any = load i16, ptr %local
  %fixed = freeze i16 %any
  store i16 77, ptr @cell
  store i16 %fixed, ptr @cell
  %same = call i1 @agrees(i16 %fixed)
  ret i1 %same
}

define i1 @lane(i16 %x) noinline {
  %half = insertelement <2 x i16> poison, i16 %x, i32 0
  %fixed = freeze <2 x i16> %half
  %other = extractelement <2 x i16> %fixed, i32 1
  store i16 78, ptr @cell
  store i16 %other, ptr @cell
  %same = call i1 @agrees(i16 %other)
  ret i1 %same
}

define i1 @shuffled(i16 %x) noinline {
  %half = insertelement <2 x i16> zeroinitializer, i16 %x, i32 1
  %mixed = shufflevector <2 x i16> %half, <2 x i16> poison, <2 x i32> <i32 poison, i32 1>
  %fixed = freeze <2 x i16> %mixed
  %other = extractelement <2 x i16> %fixed, i32 0
  store i16 79, ptr @cell
  store i16 %other, ptr @cell
  %same = call i1 @agrees(i16 %other)
  ret i1 %same
}

define i1 @joined(i1 %skip, <2 x i16> %given) noinline {
entry:
  br i1 %skip, label %join, label %set
set:
  store volatile i16 1, ptr @cell
  br label %join
join:
  %maybe = phi <2 x i16> [ undef, %entry ], [ %given, %set ]
  %once = freeze <2 x i16> %maybe
  %fixed = freeze <2 x i16> %once
  %first = extractelement <2 x i16> %fixed, i32 0
  store i16 %first, ptr @cell
  %same = call i1 @agrees(i16 %first)
  ret i1 %same
}

define i1 @shifted(i16 %count) noinline {
  %poison = shl i16 5, %count
  %fixed = freeze i16 %poison
  store i16 %fixed, ptr @cell
  %same = call i1 @agrees(i16 %fixed)
  ret i1 %same
}

define i32 @main() {
  %a = call i1 @never_stored()
  %b = call i1 @lane(i16 3)
  %c = call i1 @shuffled(i16 4)
  %d = call i1 @joined(i1 true, <2 x i16> zeroinitializer)
  %e = call i1 @shifted(i16 100)
  %ab = and i1 %a, %b
  %cd = and i1 %c, %d
  %abcd = and i1 %ab, %cd
  %all = and i1 %abcd, %e
  br i1 %all, label %right, label %wrong
right:
  ret i32 0
wrong:
  ret i32 1
}
