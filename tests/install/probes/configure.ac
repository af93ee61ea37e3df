# Configure checks, of which some pass and some fail. The results go to results.h.
AC_INIT([probes], [1])
AC_CONFIG_HEADERS([results.h])
AC_PROG_CC
AC_PROG_CPP
AC_C_BIGENDIAN
AC_CHECK_HEADERS([no_such_header.h])
AC_CHECK_FUNCS([qsort no_such_function])
AC_CHECK_DECLS([no_such_name])
AC_CHECK_LIB([m], [cos])
AC_CHECK_SIZEOF([long])
AC_DEFINE_UNQUOTED([COMPILER], [$GCC $ac_prog_cc_stdc $cross_compiling $CFLAGS], [What it is.])
AC_OUTPUT
