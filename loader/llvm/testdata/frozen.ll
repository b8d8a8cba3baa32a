; RUN: llc -mtriple=x86_64 %s -o -
define void @bump(ptr %counter, i32 %by) {
  %old = load i32, ptr %counter
  %fixed = freeze i32 %old
  %new = add i32 %fixed, %by
  store i32 %new, ptr %counter
  ret void
}

define i32 @eightfold(i32 %x) {
  %y = mul i32 %x, 8
  ret i32 %y
}
