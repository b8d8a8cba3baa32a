; RUN: llc -mtriple=x86_64-linux-gnu %s -o -
; The tag is read before the environment is saved over it. LLVM 22.1 saves first, and returns the x87 control word.
define i16 @save_over_tag(ptr %area) nounwind {
  %environment = call i256 @llvm.get.fpenv.i256()
  %tag = load i16, ptr %area
  store i256 %environment, ptr %area
  ret i16 %tag
}

declare i256 @llvm.get.fpenv.i256()
