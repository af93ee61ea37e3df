#ifndef ZCX_TEST_LTO_COMPILERS_H
#define ZCX_TEST_LTO_COMPILERS_H

#define GCC_LTO "gcc -O2 -flto=auto"
#define CLANG_FULL_LTO "clang-22 -O2 -flto -fuse-ld=lld"
#define CLANG_THIN_LTO "clang-22 -O2 -flto=thin -fuse-ld=lld"

#endif
