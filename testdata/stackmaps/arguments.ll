; Records the first integer and the first floating-point argument, whose registers each ABI fixes.
declare void @llvm.experimental.stackmap(i64, i32, ...)

define void @entry() {
  ret void
}

define void @arguments(i64 %x, double %d) {
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 0, i64 %x, double %d)
  ret void
}
