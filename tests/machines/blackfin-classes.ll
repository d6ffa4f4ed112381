; What the selector and the allocator must work out for themselves from the classes that instructions name.
target datalayout = "e-m:e-p:32:32-i64:64-n32-S128"

@head = external global ptr

; A load can go to D or P, and a phi anywhere. Being an address narrows them all to P, round the loop.
; WANT list_length == 0 /^\s*([RPIMB]\d|FP) = ([RPIMB]\d|FP);/
define i32 @list_length() {
entry:
  %first = load ptr, ptr @head
  br label %loop
loop:
  %node = phi ptr [ %first, %entry ], [ %next, %loop ]
  %count = phi i32 [ 0, %entry ], [ %more, %loop ]
  %next = load ptr, ptr %node
  %more = add i32 %count, 1
  %done = icmp eq ptr %next, null
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

; The loop wants %p as an address and as an operand of xor. Its one copy is made before the loop.
; WANT stir == 1 /^\s*([RPIMB]\d|FP) = ([RPIMB]\d|FP);/
; WANT stir == 0 IN LOOPS /^\s*([RPIMB]\d|FP) = ([RPIMB]\d|FP);/
define void @stir(ptr %p, i32 %count) {
entry:
  %bits = ptrtoint ptr %p to i32
  br label %loop
loop:
  %left = phi i32 [ %count, %entry ], [ %fewer, %loop ]
  %old = load volatile i32, ptr %p
  %mixed = xor i32 %old, %bits
  %new = add i32 %mixed, %left
  store volatile i32 %new, ptr %p
  %fewer = add i32 %left, -1
  %done = icmp eq i32 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The end comes in a D register and the pointer steps in a P register. The comparison goes to the pointer.
; The pointer may wrap, so the loop is not counted.
; WANT clear_words == 1 /CC = P\d == P\d/
; WANT clear_words == 0 IN LOOPS /^\s*([RPIMB]\d|FP) = ([RPIMB]\d|FP);/
define void @clear_words(ptr %start, ptr %end) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  store i32 0, ptr %p
  %next = getelementptr i8, ptr %p, i32 4
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The same addition of two loaded words takes its P form when the sum is an address,
; WANT sum_as_address == 1 /P\d = P\d \+ P\d/
; WANT sum_as_address == 1 /^\s*([RPIMB]\d|FP) = ([RPIMB]\d|FP);/
define i32 @sum_as_address(ptr %pair) {
  %second = getelementptr inbounds i8, ptr %pair, i32 4
  %a = load i32, ptr %pair
  %b = load i32, ptr %second
  %sum = add i32 %a, %b
  %address = inttoptr i32 %sum to ptr
  %value = load i32, ptr %address
  ret i32 %value
}

; and its D form when the sum goes into logic.
; WANT sum_as_bits == 1 /R\d = R\d \+ R\d/
; WANT sum_as_bits == 1 /^\s*([RPIMB]\d|FP) = ([RPIMB]\d|FP);/
define i32 @sum_as_bits(ptr %pair) {
  %second = getelementptr inbounds i8, ptr %pair, i32 4
  %a = load i32, ptr %pair
  %b = load i32, ptr %second
  %sum = add i32 %a, %b
  %value = xor i32 %sum, -1
  ret i32 %value
}

; Twenty words are live at once, which is more than D and P hold together. The rest wait in I, M and B registers.
; WANT crowd >= 5 /^\s*[IMB]\d = [RP]\d;/
; WANT crowd == 0 /\[(SP|FP)( \+ -?\d+)?\]/
define i32 @crowd(ptr %p) {
  %p0 = getelementptr inbounds i32, ptr %p, i32 0
  %v0 = load volatile i32, ptr %p0
  %p1 = getelementptr inbounds i32, ptr %p, i32 1
  %v1 = load volatile i32, ptr %p1
  %p2 = getelementptr inbounds i32, ptr %p, i32 2
  %v2 = load volatile i32, ptr %p2
  %p3 = getelementptr inbounds i32, ptr %p, i32 3
  %v3 = load volatile i32, ptr %p3
  %p4 = getelementptr inbounds i32, ptr %p, i32 4
  %v4 = load volatile i32, ptr %p4
  %p5 = getelementptr inbounds i32, ptr %p, i32 5
  %v5 = load volatile i32, ptr %p5
  %p6 = getelementptr inbounds i32, ptr %p, i32 6
  %v6 = load volatile i32, ptr %p6
  %p7 = getelementptr inbounds i32, ptr %p, i32 7
  %v7 = load volatile i32, ptr %p7
  %p8 = getelementptr inbounds i32, ptr %p, i32 8
  %v8 = load volatile i32, ptr %p8
  %p9 = getelementptr inbounds i32, ptr %p, i32 9
  %v9 = load volatile i32, ptr %p9
  %p10 = getelementptr inbounds i32, ptr %p, i32 10
  %v10 = load volatile i32, ptr %p10
  %p11 = getelementptr inbounds i32, ptr %p, i32 11
  %v11 = load volatile i32, ptr %p11
  %p12 = getelementptr inbounds i32, ptr %p, i32 12
  %v12 = load volatile i32, ptr %p12
  %p13 = getelementptr inbounds i32, ptr %p, i32 13
  %v13 = load volatile i32, ptr %p13
  %p14 = getelementptr inbounds i32, ptr %p, i32 14
  %v14 = load volatile i32, ptr %p14
  %p15 = getelementptr inbounds i32, ptr %p, i32 15
  %v15 = load volatile i32, ptr %p15
  %p16 = getelementptr inbounds i32, ptr %p, i32 16
  %v16 = load volatile i32, ptr %p16
  %p17 = getelementptr inbounds i32, ptr %p, i32 17
  %v17 = load volatile i32, ptr %p17
  %p18 = getelementptr inbounds i32, ptr %p, i32 18
  %v18 = load volatile i32, ptr %p18
  %p19 = getelementptr inbounds i32, ptr %p, i32 19
  %v19 = load volatile i32, ptr %p19
  store volatile i32 0, ptr %p
  %s18 = sub i32 %v19, %v18
  %s17 = xor i32 %s18, %v17
  %s16 = sub i32 %s17, %v16
  %s15 = xor i32 %s16, %v15
  %s14 = sub i32 %s15, %v14
  %s13 = xor i32 %s14, %v13
  %s12 = sub i32 %s13, %v12
  %s11 = xor i32 %s12, %v11
  %s10 = sub i32 %s11, %v10
  %s9 = xor i32 %s10, %v9
  %s8 = sub i32 %s9, %v8
  %s7 = xor i32 %s8, %v7
  %s6 = sub i32 %s7, %v6
  %s5 = xor i32 %s6, %v5
  %s4 = sub i32 %s5, %v4
  %s3 = xor i32 %s4, %v3
  %s2 = sub i32 %s3, %v2
  %s1 = xor i32 %s2, %v1
  %s0 = sub i32 %s1, %v0
  ret i32 %s0
}
