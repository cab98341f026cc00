; Cases that the generator does not make: mangled, weak and aliased functions, a vector of pointers, an alloca in
; gc-live, and two records at one address.
declare void @llvm.experimental.stackmap(i64, i32, ...)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare <2 x ptr addrspace(1)> @llvm.experimental.gc.relocate.v2p1(token, i32, i32)

define void @entry() {
  ret void
}

define weak void @replaceable(i64 %x) {
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 0, i64 %x, i64 -1, i64 -4294967296)
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 -2, i32 0)
  ret void
}

@other_name = weak alias ptr addrspace(1) (ptr addrspace(1), ptr), ptr @_ZN2gc4walkEPv

define ptr addrspace(1) @_ZN2gc4walkEPv(ptr addrspace(1) %p, ptr %callee) gc "statepoint-example" {
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %p, ptr %slot
  %inner = getelementptr i8, ptr addrspace(1) %p, i64 400
  %token = call fastcc token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(
      i64 3, i32 0, ptr elementtype(void ()) %callee, i32 0, i32 0, i32 0, i32 0)
      ["deopt"(i64 -7), "gc-live"(ptr addrspace(1) %p, ptr addrspace(1) %inner, ptr %slot)]
  %moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %token, i32 0, i32 1)
  ret ptr addrspace(1) %moved
}

define <2 x ptr addrspace(1)> @vector(<2 x ptr addrspace(1)> %v, ptr %callee) gc "statepoint-example" {
  %token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(
      i64 4, i32 0, ptr elementtype(void ()) %callee, i32 0, i32 0, i32 0, i32 0)
      ["gc-live"(<2 x ptr addrspace(1)> %v)]
  %moved = call <2 x ptr addrspace(1)> @llvm.experimental.gc.relocate.v2p1(token %token, i32 0, i32 0)
  ret <2 x ptr addrspace(1)> %moved
}
