; MACHINES: x86_64 aarch64 riscv64
; EXITS: 0
; Each index is poison until it is frozen. Then it may be any byte, but only a byte, so the load stays in the 256
; zeros that a byte reaches.
@table = global { [256 x i8], [4 x i8] } { [256 x i8] zeroinitializer, [4 x i8] c"\01\01\01\01" }

define i8 @unsigned_wrap(ptr %base, i8 %x) noinline {
  %poison = add nuw i8 %x, 2
  %index = freeze i8 %poison
  %wide = zext i8 %index to i64
  %place = getelementptr i8, ptr %base, i64 %wide
  %byte = load i8, ptr %place
  ret i8 %byte
}

define i8 @signed_wrap(ptr %base, i8 %x) noinline {
  %poison = add nsw i8 %x, 2
  %index = freeze i8 %poison
  %wide = sext i8 %index to i64
  %place = getelementptr i8, ptr %base, i64 %wide
  %byte = load i8, ptr %place
  ret i8 %byte
}

define i8 @not_disjoint(ptr %base, i8 %x) noinline {
  %poison = or disjoint i8 %x, 3
  %index = freeze i8 %poison
  %wide = zext i8 %index to i64
  %place = getelementptr i8, ptr %base, i64 %wide
  %byte = load i8, ptr %place
  ret i8 %byte
}

define i8 @through_memory(ptr %base, i8 %x) noinline {
  %local = alloca i8
  %sum = add nuw i8 %x, 2
  store i8 %sum, ptr %local
  %poison = load i8, ptr %local
  %index = freeze i8 %poison
  %wide = zext i8 %index to i64
  %place = getelementptr i8, ptr %base, i64 %wide
  %byte = load i8, ptr %place
  ret i8 %byte
}

define i32 @main() {
  %middle = getelementptr i8, ptr @table, i32 128
  %a = call i8 @unsigned_wrap(ptr @table, i8 -1)
  %b = call i8 @signed_wrap(ptr %middle, i8 127)
  %c = call i8 @not_disjoint(ptr @table, i8 -1)
  %d = call i8 @through_memory(ptr @table, i8 -1)
  %ab = add i8 %a, %b
  %cd = add i8 %c, %d
  %all = add i8 %ab, %cd
  %status = zext i8 %all to i32
  ret i32 %status
}
