; Each function tests bit 0 of a port, by a skip that has an inverse, or compares, by one that has none.

define void @over_one(ptr %p) {
  %port = load volatile i8, ptr inttoptr (i16 33 to ptr)
  %bit = and i8 %port, 1
  %clear = icmp eq i8 %bit, 0
  br i1 %clear, label %end, label %then
then:
  store volatile ptr %p, ptr %p
  br label %end
end:
  store volatile i16 1, ptr @count
  ret void
}

define i16 @over_two_lines(i16 %x) {
entry:
  %port = load volatile i8, ptr inttoptr (i16 33 to ptr)
  %bit = and i8 %port, 1
  %clear = icmp eq i8 %bit, 0
  br i1 %clear, label %end, label %then
then:
  %shifted = shl i16 %x, 2
  br label %end
end:
  %y = phi i16 [%x, %entry], [%shifted, %then]
  %z = add i16 %y, 1
  ret i16 %z
}

define i16 @no_inverse(i16 %x, i16 %limit) {
entry:
  br label %loop
loop:
  %n = phi i16 [%x, %entry], [%less, %loop]
  %less = add i16 %n, -3
  %again = icmp sgt i16 %less, %limit
  br i1 %again, label %loop, label %end
end:
  ret i16 %less
}

@count = global i16 0
@cell = global ptr null

; Gives 0 if all is right.
define i16 @main() {
  call void @over_one(ptr @cell)
  %untouched = load i16, ptr @cell
  %a = call i16 @over_two_lines(i16 5)
  store volatile i8 1, ptr inttoptr (i16 33 to ptr)
  call void @over_one(ptr @cell)
  %stored = load i16, ptr @cell
  %b = call i16 @over_two_lines(i16 5)
  %c = call i16 @no_inverse(i16 20, i16 -2)
  %wrong_a = xor i16 %a, 6
  %wrong_b = xor i16 %b, 21
  %wrong_c = xor i16 %c, -4
  %wrong_d = xor i16 %stored, ptrtoint (ptr @cell to i16)
  %1 = or i16 %wrong_a, %wrong_b
  %2 = or i16 %wrong_c, %wrong_d
  %3 = or i16 %1, %2
  %4 = or i16 %3, %untouched
  %5 = icmp ne i16 %4, 0
  %6 = zext i1 %5 to i16
  ret i16 %6
}
