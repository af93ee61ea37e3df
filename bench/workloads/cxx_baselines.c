/* The C++ baselines of the workloads in forms.c. */
#include "bench/workloads/workload.h"

#ifdef __cplusplus
#include <exception>

EXPORTED NOT_INLINED void throw_in_cxx(long code)
{
    FAIL(code);
}

static std::exception_ptr capture_exception(long code)
{
    TRY(throw_in_cxx(code))
    CATCH(failure, return std::current_exception())
    return nullptr;
}

WORKLOAD(attempt_baseline)(long parameter, long iteration)
{
    return capture_exception(parameter) ? iteration : -1;
}

WORKLOAD(kept_baseline)(long parameter, long iteration)
{
    static std::exception_ptr kept = capture_exception(parameter);
    TRY(std::rethrow_exception(kept))
    CATCH(failure, return iteration + CODE - parameter)
}

WORKLOAD(foreign_baseline)(long parameter, long iteration)
{
    TRY(throw_in_cxx(parameter))
    catch(...)
    {
        return iteration;
    }
    return -1;
}
#endif
