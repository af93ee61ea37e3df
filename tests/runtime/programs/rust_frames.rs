// The Rust side of with_rust.c.
use std::panic;

type Function = extern "C-unwind" fn(i64);

struct DropCounter<'a>(&'a mut i64);

impl Drop for DropCounter<'_> {
    fn drop(&mut self) {
        *self.0 += 1;
    }
}

#[unsafe(no_mangle)]
extern "C-unwind" fn rust_panic_with_code(code: i64) {
    panic::resume_unwind(Box::new(code));
}

#[unsafe(no_mangle)]
extern "C-unwind" fn rust_call_with_drop(function: Function, argument: i64, drop_count: &mut i64) {
    let _counter = DropCounter(drop_count);
    function(argument);
}

/// Returns the panic's code, or -1 if there is no panic.
#[unsafe(no_mangle)]
extern "C" fn rust_catch_code(function: Function, argument: i64) -> i64 {
    let result = panic::catch_unwind(|| function(argument));
    assert!(!std::thread::panicking());
    result.map_or_else(|payload| *payload.downcast().unwrap(), |()| -1)
}

#[unsafe(no_mangle)]
extern "C" fn rust_call_from_c_abi(function: Function, argument: i64) {
    function(argument);
}
