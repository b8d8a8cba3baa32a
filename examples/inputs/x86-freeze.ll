; RUN: llc -mtriple=x86_64-linux-gnu %s -o -
; One freeze sinks to its load; another is held back by a shift that may make poison.
define i32 @pack_sample(ptr %sample, i32 %gain, i32 %position, ptr %peak) {
entry:
  %raw = load i32, ptr %sample
  %scaled = mul nsw i32 %raw, %gain
  %clipped = call i32 @llvm.smin.i32(i32 %scaled, i32 32767)
  %level = freeze i32 %clipped
  store i32 %level, ptr %peak
  %flag = shl i32 %gain, %position
  %mask = freeze i32 %flag
  ret i32 %mask
}

declare i32 @llvm.smin.i32(i32, i32)
