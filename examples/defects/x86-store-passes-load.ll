; RUN: llc -mtriple=x86_64 %s -o -
; The store becomes one of a single element, and keeps an alignment that no longer holds. By that it is then moved above the load.
define i32 @exchange(ptr %pair, i32 %which, i32 %new, i32 %total) {
  %both = load <2 x i32>, ptr %pair, align 8
  %second = extractelement <2 x i32> %both, i32 1
  %index = and i32 %which, 1
  %updated = insertelement <2 x i32> %both, i32 %new, i32 %index
  store <2 x i32> %updated, ptr %pair, align 8
  %rest = urem i32 %total, %second
  ret i32 %rest
}
