; RUN: llc -mtriple=x86_64-linux-gnu %s -o -
; A context switch restores the floating-point environment directly, but saves it through a copy.
@interrupted = external global i256

define void @switch_to(ptr %next) {
entry:
  %old = call i256 @llvm.get.fpenv.i256()
  store i256 %old, ptr @interrupted, align 4
  %field = getelementptr inbounds i8, ptr %next, i64 64
  %new = load i256, ptr %field, align 4
  call void @llvm.set.fpenv.i256(i256 %new)
  ret void
}

declare i256 @llvm.get.fpenv.i256()
declare void @llvm.set.fpenv.i256(i256)
