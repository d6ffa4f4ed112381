; MACHINES: x86_64 aarch64 riscv64 blackfin spu
; EXITS: 0
; Each call swaps two objects and two wide integers, and rotates arguments on the stack. The stack must not grow.
%Row = type { [40 x i32] }
@first = global %Row { [40 x i32] zeroinitializer }
@second = global %Row { [40 x i32] zeroinitializer }

define { i64, i64, i64 } @turn(i32 %n, ptr byval(%Row) %p, i256 %u, i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f,
                               ptr byval(%Row) %q, i256 %v, i32 %g, i32 %h) noinline {
  %last = getelementptr i32, ptr %p, i32 39
  %mark = load i32, ptr %last
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %again
again:
  %less = sub i32 %n, 1
  %r = musttail call { i64, i64, i64 } @turn(i32 %less, ptr byval(%Row) %q, i256 %v, i32 %b, i32 %c, i32 %d,
      i32 %e, i32 %f, i32 %g, ptr byval(%Row) %p, i256 %u, i32 %h, i32 %mark)
  ret { i64, i64, i64 } %r
end:
  %high = lshr i256 %u, 192
  %x = trunc i256 %high to i64
  %y = zext i32 %mark to i64
  %z = zext i32 %h to i64
  %r0 = insertvalue { i64, i64, i64 } poison, i64 %x, 0
  %r1 = insertvalue { i64, i64, i64 } %r0, i64 %y, 1
  %r2 = insertvalue { i64, i64, i64 } %r1, i64 %z, 2
  ret { i64, i64, i64 } %r2
}

define i32 @main() {
  store i32 5, ptr getelementptr (i32, ptr @first, i32 39)
  store i32 7, ptr getelementptr (i32, ptr @second, i32 39)
  %v = shl i256 3, 192
  %r = call { i64, i64, i64 } @turn(i32 30001, ptr byval(%Row) @first, i256 1, i32 1, i32 2, i32 3, i32 4,
      i32 5, i32 6, ptr byval(%Row) @second, i256 %v, i32 8, i32 9)
  %x = extractvalue { i64, i64, i64 } %r, 0
  %y = extractvalue { i64, i64, i64 } %r, 1
  %z = extractvalue { i64, i64, i64 } %r, 2
  %x100 = mul i64 %x, 100
  %y10 = mul i64 %y, 10
  %sum = add i64 %x100, %y10
  %all = add i64 %sum, %z
  %wrong = icmp ne i64 %all, 375
  %status = zext i1 %wrong to i32
  ret i32 %status
}
