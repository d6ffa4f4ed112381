;; A constant goes into the instruction if it fits, and into a register if not.
; passes read to select
define i32 @f(i32 %a) {
  %b = add i32 %a, 100
  %square = mul i32 %b, %b
  %c = add i32 %square, 1000
  ret i32 %c
}
; gives
code @f selected
frame arguments={$r0}
block0:
    %1:i32 = copy $r0
    %2:i32 = ADDI %1, 100
    %3:i32 = MUL %2, %2
    %4:i32 = LI 1000
    %5:i32 = ADD %3, %4
    $r0 = copy %5
    RET $r0

;; Each access says what it touches.
; passes read to select
@g = global [2 x i32] zeroinitializer
declare void @use(ptr)
define void @f(ptr %p) {
  %local = alloca i32
  %a = load volatile i32, ptr %p
  store i32 %a, ptr getelementptr (i8, ptr @g, i32 4)
  store i32 %a, ptr %local
  call void @use(ptr %local)
  ret void
}
; gives
code @f selected
frame arguments={$r0} near=4 objects frame_pointer
block0:
    %1:i32 = copy $r0
    %2:i32 = LD %1, 0 (load 4 volatile)
    %3:i32 = LA @g
    ST %2, %3, 4 (store 4 at @g+4)
    ST %2, $sp, 0 (store 4 at object0)
    $r0 = copy $sp
    CALL @use, $r0 clobbers=usual
    RET

;; An instruction that loads and stores has both accesses.
; passes read to select
@g = global i32 0
define void @f() {
  %a = load i32, ptr @g
  %b = add i32 %a, 1
  store i32 %b, ptr @g
  ret void
}
; gives
code @f selected
frame arguments={}
block0:
    %1:i32 = LA @g
    INC %1 (store 4 at @g) (load 4 at @g)
    RET

;; A loop has a phi, and every block ends with all its branches.
; passes read to select
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %next
}
; gives
code @f selected
frame arguments={$r0}
block0: to block1
    %1:i32 = copy $r0
    %2:i32 = LI 0
    J block1
block1: frequency=8 loop=1 to block2, block1
    %3:i32 = phi %4, block1, %2, block0
    %4:i32 = ADDI %3, 1
    BEQ %4, %1, block2
    J block1
block2:
    $r0 = copy %4
    RET $r0
