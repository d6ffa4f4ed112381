; MACHINES: x86_64 aarch64 riscv64 msp430 blackfin spu avr mos6502 dcpu16
; EXITS: 0
; The highest set bit of an s0x constant is its sign.
@numbers = global { i16, i16, i64, i128, i128 } { i16 u0x8001, i16 s0x0006, i64 u0xFEDCBA9876543210,
                                                  i128 u0x1FEDCBA9876543210, i128 s0x1FFFFFFFFFFFFFFFD }
@expected = global { i16, i16, i64, i128, i128 } { i16 -32767, i16 -2, i64 -81985529216486896,
                                                   i128 36811502618202616336, i128 -3 }
@sixteen = global [u0x10 x i8] zeroinitializer

define i32 @main() {
  %found = load { i16, i16, i64, i128, i128 }, ptr @numbers
  %wanted = load { i16, i16, i64, i128, i128 }, ptr @expected
  %found0 = extractvalue { i16, i16, i64, i128, i128 } %found, 0
  %wanted0 = extractvalue { i16, i16, i64, i128, i128 } %wanted, 0
  %differs0 = icmp ne i16 %found0, %wanted0
  %found1 = extractvalue { i16, i16, i64, i128, i128 } %found, 1
  %wanted1 = extractvalue { i16, i16, i64, i128, i128 } %wanted, 1
  %differs1 = icmp ne i16 %found1, %wanted1
  %found2 = extractvalue { i16, i16, i64, i128, i128 } %found, 2
  %wanted2 = extractvalue { i16, i16, i64, i128, i128 } %wanted, 2
  %differs2 = icmp ne i64 %found2, %wanted2
  %found3 = extractvalue { i16, i16, i64, i128, i128 } %found, 3
  %wanted3 = extractvalue { i16, i16, i64, i128, i128 } %wanted, 3
  %differs3 = icmp ne i128 %found3, %wanted3
  %found4 = extractvalue { i16, i16, i64, i128, i128 } %found, 4
  %wanted4 = extractvalue { i16, i16, i64, i128, i128 } %wanted, 4
  %differs4 = icmp ne i128 %found4, %wanted4
  %operand = icmp ne i16 %wanted1, s0x2
  %a = or i1 %differs0, %differs1
  %b = or i1 %differs2, %differs3
  %c = or i1 %differs4, %operand
  %ab = or i1 %a, %b
  %any = or i1 %ab, %c
  %status = zext i1 %any to i32
  ret i32 %status
}
