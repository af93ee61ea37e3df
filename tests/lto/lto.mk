# llvm-ar, llvm-cov and llvm-profdata.
OTHER_PACKAGES += llvm-22
