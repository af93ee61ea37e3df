# Configure checks, of which some pass and some fail. The results go to results.h.
project('probes', 'c')

cc = meson.get_compiler('c')
configure_file(output: 'results.h', configuration: {
    'COMPILER': ' '.join([cc.get_id(), cc.version(), cc.get_linker_id()]),
    'HAVE_WSHADOW': cc.has_argument('-Wshadow').to_int(),
    'HAVE_WNO_SUCH_OPTION': cc.has_argument('-Wno-such-option').to_int(),
    'HAVE_BAD_LINKER_FLAG': cc.has_link_argument('-Wl,--no-such-option').to_int(),
    'HAVE_NO_SUCH_HEADER_H': cc.has_header('no_such_header.h').to_int(),
    'HAVE_QSORT': cc.has_function('qsort').to_int(),
    'HAVE_NO_SUCH_FUNCTION': cc.has_function('no_such_function').to_int(),
    'HAVE_LIBM': cc.find_library('m').found().to_int(),
    'SIZEOF_LONG': cc.sizeof('long'),
    'SIZE_TYPE': cc.get_define('__SIZE_TYPE__'),
})
