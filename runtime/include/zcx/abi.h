/* What compiled code and the runtime share. Include <zcx.h> instead of this file.
 * Objects and libraries that users keep depend on all of it: add to it, and change nothing. */
#ifndef ZCX_ABI_H
#define ZCX_ABI_H

#define __ZCX_TYPE_FORMAT 1

/* Describes an exception type. Two strings follow it in memory: the type's name and the text of
 * its fields. With the size, alignment and parent, they are its identity. Every file that uses a
 * type has a copy of its own. */
struct __zcx_type {
    unsigned format;
    unsigned size;
    unsigned alignment;
    unsigned serial; /* set by the runtime at the first throw, as are the last three */
    struct __zcx_type *parent;
    void (*release)(void *);
    struct __zcx_type *interned; /* a copy that outlives a dlclose of its library */
    __UINT64_TYPE__ module;      /* the identity of its library, if that can be unloaded */
    __UINT64_TYPE__ traits;
};

#define __ZCX_API extern __attribute__((__visibility__("default")))

/* Each returns storage for the value of a new exception. */
__ZCX_API void *__zcx_create(struct __zcx_type *, const char *, int, const char *)
    __attribute__((__nothrow__, __returns_nonnull__));
__ZCX_API void *__zcx_create_formatted(struct __zcx_type *, const char *, int, const char *,
                                       const char *, ...)
    __attribute__((__nothrow__, __returns_nonnull__, __format__(__printf__, 5, 6)));

/* The first consumes the caller's reference to the exception, and the second takes its own. */
__ZCX_API void __zcx_throw(const void *) __attribute__((__noreturn__, __cold__));
__ZCX_API void __zcx_rethrow(const void *) __attribute__((__noreturn__, __cold__));

/* Creates and throws an exception whose value, of at most 16 bytes, is in the last two arguments.
 * It is an alias of __zcx_throw, so that one breakpoint stops at both. The first argument is the
 * address of the type descriptor plus 1, which tells them apart. */
__ZCX_API void __zcx_throw_small(const void *, const char *, int, const char *, __UINT64_TYPE__,
                                 __UINT64_TYPE__) __attribute__((__noreturn__, __cold__));

__ZCX_API void *__zcx_as(const void *, const struct __zcx_type *) __attribute__((__nothrow__));

/* Reports the exception and aborts, where a program has no tables. */
__ZCX_API void __zcx_abort(const void *) __attribute__((__noreturn__, __cold__));

/* Not nothrow, or the compiler would drop the clauses that this looks for. */
__ZCX_API int __zcx_would_catch(struct __zcx_type *);

__ZCX_API int __zcx_errno(void) __attribute__((__nothrow__));
__ZCX_API const char *__zcx_errno_text(void) __attribute__((__nothrow__));

/* Landing pads call these. A catch clause gets the exception's value, and a cleanup gets the
 * _Unwind_Exception. The last two record that the first argument replaces the second, its cause. */
__ZCX_API void __zcx_end_catch(const void *) __attribute__((__nothrow__));
__ZCX_API void __zcx_resume(void *) __attribute__((__noreturn__, __cold__));
__ZCX_API void *__zcx_leave_catch(void *, const void *) __attribute__((__nothrow__));
__ZCX_API void *__zcx_leave_cleanup(void *, void *) __attribute__((__nothrow__));

/* The word at this index from an exception's value is __ZCX_BLOCK_IN_USE if a store of
 * __ZCX_BLOCK_FREE is all that its release takes. A runtime is free never to use that value. */
#define __ZCX_BLOCK_STATE_INDEX (-3)
#define __ZCX_BLOCK_FREE 0
#define __ZCX_BLOCK_IN_USE 1

#endif
