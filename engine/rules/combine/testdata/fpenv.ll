; RUN: llc -mtriple=x86_64 %s -o -

@image = external global i256

define void @save(ptr %to) {
  %env = call i256 @llvm.get.fpenv.i256()  ; want dag.get-fpenv applied "(%to)"
  store i256 %env, ptr %to
  ret void
}

define i64 @save_past_a_load(ptr %to, ptr %other) {
  %env = call i256 @llvm.get.fpenv.i256()  ; want dag.get-fpenv applied
  %n = load i64, ptr %other
  store i256 %env, ptr %to
  ret i64 %n
}

define void @save_nowhere() {
  %env = call i256 @llvm.get.fpenv.i256()  ; want dag.get-fpenv rejected slot-one-load "no copy to remove"
  ret void
}

define void @save_with_avx(ptr %to) "target-features"="+avx" {
  %env = call i256 @llvm.get.fpenv.i256()  ; want dag.get-fpenv rejected load-same-type "With AVX"
  store i256 %env, ptr %to
  ret void
}

define void @save_twice(ptr %to, ptr %too) {
  %env = call i256 @llvm.get.fpenv.i256()  ; want dag.get-fpenv rejected value-one-store "also uses"
  store i256 %env, ptr %to
  store i256 %env, ptr %too
  ret void
}

define void @save_volatile(ptr %to) {
  %env = call i256 @llvm.get.fpenv.i256()  ; want dag.get-fpenv rejected store-plain
  store volatile i256 %env, ptr %to
  ret void
}

define void @save_after_a_call(ptr %to) {
  %env = call i256 @llvm.get.fpenv.i256()  ; want dag.get-fpenv rejected store-follows "the call of @work"
  call void @work(ptr null)
  store i256 %env, ptr %to
  ret void
}

define void @save_to_a_local() {
  %local = alloca i256
  %env = call i256 @llvm.get.fpenv.i256()  ; want dag.get-fpenv rejected store-follows "does not wait"
  store i256 %env, ptr %local
  call void @work(ptr %local)
  ret void
}

define void @restore_from_a_global() {
  %env = load i256, ptr @image
  call void @llvm.set.fpenv.i256(i256 %env)  ; want dag.set-fpenv applied
  ret void
}

define void @restore_a_constant() {
  call void @llvm.set.fpenv.i256(i256 895)  ; want dag.set-fpenv rejected value-is-load
  ret void
}

define void @restore_volatile(ptr %from) {
  %env = load volatile i256, ptr %from
  call void @llvm.set.fpenv.i256(i256 %env)  ; want dag.set-fpenv rejected load-plain
  ret void
}

define void @restore_after_a_store(ptr %from, ptr %other) {
  %env = load i256, ptr %from
  store i8 1, ptr %other
  call void @llvm.set.fpenv.i256(i256 %env)  ; want dag.set-fpenv rejected store-follows "ordered after the store"
  ret void
}

declare void @work(ptr)
declare i256 @llvm.get.fpenv.i256()
declare void @llvm.set.fpenv.i256(i256)
