; Flags, tied operands, fixed registers, parts of registers and rich addresses.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

@counter = external dso_local global i32

declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32)
declare { i64, i1 } @llvm.umul.with.overflow.i64(i64, i64)
declare i32 @llvm.ctlz.i32(i32, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

; ---- Parts of registers ----

; Writing 32 bits clears the top, so the extension costs nothing.
; WANT cleared_top == 0 /movl|and/
define i64 @cleared_top(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %wide = zext i32 %sum to i64
  ret i64 %wide
}

; WANT low_byte == 1 /movsbq %dil, %rax/
define i64 @low_byte(i64 %a) {
  %byte = trunc i64 %a to i8
  %wide = sext i8 %byte to i64
  ret i64 %wide
}

; ---- Flags ----

; The subtraction has set the flags.
; WANT count_down == 0 IN LOOPS /cmp|test/
define i32 @count_down(i32 %n) {
entry:
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %total = add i32 %sum, %left
  %next = add i32 %left, -1
  %done = icmp eq i32 %next, 0
  br i1 %done, label %end, label %loop
end:
  ret i32 %total
}

; WANT positive_difference == 0 /cmp|test/
; WANT positive_difference == 1 /cmov/
define i32 @positive_difference(i32 %a, i32 %b, i32 %otherwise) {
  %difference = sub i32 %a, %b
  %positive = icmp sgt i32 %difference, -1
  %result = select i1 %positive, i32 %difference, i32 %otherwise
  ret i32 %result
}

; WANT is_below == 1 /setb/
define zeroext i1 @is_below(i64 %a, i64 %b) {
  %below = icmp ult i64 %a, %b
  ret i1 %below
}

; WANT add_wide == 1 /addq|leaq/
; WANT add_wide == 1 /adcq/
; WANT add_wide == 0 /set|cmp/
define i128 @add_wide(i128 %a, i128 %b) {
  %sum = add i128 %a, %b
  ret i128 %sum
}

; WANT checked_add == 1 /addl|leal/
; WANT checked_add == 1 /(j|cmov)n?o/
define i32 @checked_add(i32 %a, i32 %b, i32 %otherwise) {
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  %sum = extractvalue { i32, i1 } %pair, 0
  %overflows = extractvalue { i32, i1 } %pair, 1
  %result = select i1 %overflows, i32 %otherwise, i32 %sum
  ret i32 %result
}

; WANT product_overflows == 1 /mulq/
; WANT product_overflows == 1 /seto/
define zeroext i1 @product_overflows(i64 %a, i64 %b) {
  %pair = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %a, i64 %b)
  %overflows = extractvalue { i64, i1 } %pair, 1
  ret i1 %overflows
}

; WANT has_bit == 1 /btq/
define zeroext i1 @has_bit(i64 %set, i64 %index) {
  %bit = shl i64 1, %index
  %masked = and i64 %set, %bit
  %has = icmp ne i64 %masked, 0
  ret i1 %has
}

; ---- Tied and fixed operands ----

; The product overwrites whichever factor dies.
; WANT commuted == 0 /mov/
define double @commuted(double %a, double %b) {
  %product = fmul double %b, %a
  %result = fsub double %product, %b
  ret double %result
}

; WANT times_five_plus == 1 /leaq/
; WANT times_five_plus == 0 /mov|add|shl|mul/
define i64 @times_five_plus(i64 %a) {
  %four = shl i64 %a, 2
  %five = add i64 %four, %a
  %result = add i64 %five, 7
  ret i64 %result
}

; The divisor arrives in the register that the dividend's top half needs.
; WANT remainder_of == 1 /idivq/
define i64 @remainder_of(i64 %a, i64 %unused, i64 %b) {
  %remainder = srem i64 %a, %b
  ret i64 %remainder
}

; WANT digit_sum == 1 /divl/
define i32 @digit_sum(i32 %number, i32 %base) {
  %low = urem i32 %number, %base
  %high = udiv i32 %number, %base
  %sum = add i32 %low, %high
  ret i32 %sum
}

; WANT wide_product == 1 /\smulq/
define i128 @wide_product(i64 %a, i64 %b) {
  %left = zext i64 %a to i128
  %right = zext i64 %b to i128
  %product = mul i128 %left, %right
  ret i128 %product
}

; The shifted value arrives in the register that the count needs, and the mask is the instruction's own.
; WANT shifted == 1 /shll %cl/
; WANT shifted == 0 /and/
define i32 @shifted(i32 %count, i32 %b, i32 %c, i32 %value) {
  %masked = and i32 %count, 31
  %result = shl i32 %value, %masked
  ret i32 %result
}

; WANT leading_zeros == 1 /bsrl/
define i32 @leading_zeros(i32 %a) {
  %count = call i32 @llvm.ctlz.i32(i32 %a, i1 false)
  ret i32 %count
}

; ---- Memory ----

; WANT next_element == 1 /movl 4\(%rdi,%r\w+,4\)/
define i32 @next_element(ptr %base, i32 %index) {
  %next = add nsw i32 %index, 1
  %address = getelementptr i32, ptr %base, i32 %next
  %element = load i32, ptr %address
  ret i32 %element
}

; Neighbours share all but their offsets.
; WANT add_neighbours <= 1 /leaq|addq|shl/
; WANT add_neighbours == 1 /addl 8\(/
define i32 @add_neighbours(ptr %base, i64 %index) {
  %one = add i64 %index, 1
  %first = getelementptr i32, ptr %base, i64 %one
  %a = load i32, ptr %first
  %two = add i64 %index, 2
  %second = getelementptr i32, ptr %base, i64 %two
  %b = load i32, ptr %second
  %sum = add i32 %a, %b
  ret i32 %sum
}

; WANT bump == 1 /addl %edi, counter\(%rip\)/
define void @bump(i32 %step) {
  %old = load i32, ptr @counter
  %new = add i32 %old, %step
  store i32 %new, ptr @counter
  ret void
}

; An address that is both used and kept.
; WANT swap_and_point == 1 /leaq/
define ptr @swap_and_point(ptr %base, i64 %index, i64 %value) {
  %address = getelementptr i64, ptr %base, i64 %index
  store i64 %value, ptr %address
  ret ptr %address
}

; WANT copy_and_clear == 6 /movups/
; WANT copy_and_clear == 0 /call|jmp/
define void @copy_and_clear(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 29, i1 false)
  call void @llvm.memset.p0.i64(ptr %from, i8 0, i64 27, i1 false)
  ret void
}

declare i32 @bcmp(ptr, ptr, i64)

; WANT same_eleven == 0 /call|jmp/
define zeroext i1 @same_eleven(ptr %left, ptr %right) {
  %difference = call i32 @bcmp(ptr %left, ptr %right, i64 11)
  %same = icmp eq i32 %difference, 0
  ret i1 %same
}

; Each handler gets its own copy of the jump that they share.
; WANT interpret >= 2 /jmpq \*/
@handlers = internal constant [3 x ptr] [ptr blockaddress(@interpret, %stop), ptr blockaddress(@interpret, %double),
                                         ptr blockaddress(@interpret, %step)]
define i32 @interpret(ptr %program) {
entry:
  br label %dispatch
dispatch:
  %at = phi ptr [ %program, %entry ], [ %next, %double ], [ %next, %step ]
  %value = phi i32 [ 1, %entry ], [ %doubled, %double ], [ %stepped, %step ]
  %code = load i64, ptr %at
  %next = getelementptr i64, ptr %at, i64 1
  %place = getelementptr ptr, ptr @handlers, i64 %code
  %handler = load ptr, ptr %place
  indirectbr ptr %handler, [label %stop, label %double, label %step]
double:
  %doubled = shl i32 %value, 1
  br label %dispatch
step:
  %stepped = add i32 %value, 1
  br label %dispatch
stop:
  ret i32 %value
}

; ---- Floats ----

; WANT least == 1 /minsd/
define double @least(double %a, double %b) {
  %less = fcmp olt double %a, %b
  %result = select i1 %less, double %a, double %b
  ret double %result
}

; WANT away_from_zero == 0 /^\s+j/
define float @away_from_zero(float %a) {
  %negative = fcmp olt float %a, 0.0
  %half = select i1 %negative, float -0.5, float 0.5
  %result = fadd float %a, %half
  ret float %result
}

; ---- Hints ----

declare void @llvm.prefetch.p0(ptr, i32, i32, i32)

; WANT fetch_ahead == 1 /prefetcht0 8\(%rdi\)/
; WANT fetch_ahead == 1 /prefetchnta/
define void @fetch_ahead(ptr %p) {
  %next = getelementptr i8, ptr %p, i64 8
  call void @llvm.prefetch.p0(ptr %next, i32 0, i32 3, i32 1)
  call void @llvm.prefetch.p0(ptr %p, i32 1, i32 0, i32 1)
  ret void
}
