; RUN: llc -mtriple=x86_64 %s -o -
; codegenprepare has later blocks read %n back from %wide, which is poison if %n is negative.
define i32 @count(ptr %out, ptr %in) {
entry:
  %n = load volatile i32, ptr %in
  %wide = zext nneg i32 %n to i64
  %positive = icmp sgt i32 %n, 0
  br i1 %positive, label %note, label %done
note:
  store volatile i64 %wide, ptr %out
  br label %done
done:
  %other = xor i32 %n, 5
  ret i32 %other
}
