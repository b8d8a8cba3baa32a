; RUN: opt -mtriple=riscv64 -mattr=+v -passes=riscv-codegenprepare -S %s
define void @masks(i32 %n, i48 %big, i64 %free) {
  %w = zext nneg i32 %n to i64
  %align16 = and i64 %w, 4294967280 ; want cgp.and-mask applied "becomes -16"
  %edge = and i64 %w, 4294965248 ; want cgp.and-mask applied "becomes -2048"
  %page = and i64 %w, 4294963200 ; want cgp.and-mask rejected mask-becomes-simm12 "-4096"
  %low = and i64 %w, 2047 ; want cgp.and-mask rejected mask-not-simm12
  %negative = and i64 %w, -16 ; want cgp.and-mask rejected mask-fits-u32
  %open = and i64 %w, %free ; want cgp.and-mask rejected rhs-constant
  %narrow = and i32 %n, -16 ; want cgp.and-mask rejected type-i64
  %swapped = and i64 4294967280, %w ; want cgp.and-mask rejected lhs-zext-nneg "does not swap"
  %plain = zext i32 %n to i64
  %unflagged = and i64 %plain, 4294967280 ; want cgp.and-mask rejected lhs-zext-nneg "without nneg"
  %signed = sext i32 %n to i64
  %from.sext = and i64 %signed, 4294967280 ; want cgp.and-mask rejected lhs-zext-nneg "a sext"
  %wide = zext nneg i48 %big to i64
  %from.i48 = and i64 %wide, 4294967280 ; want cgp.and-mask rejected source-i32 "i48"
  ret void
}
