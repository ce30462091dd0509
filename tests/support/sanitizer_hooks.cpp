// Linked into every program of a sanitized build.
// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier): the runtime's names for them
#pragma GCC visibility push(default)
extern "C" {

/// One test asks for more memory than there is. No fault may pass for the program's own status of 1.
const char* __asan_default_options() { return "allocator_may_return_null=1:exitcode=99"; }
const char* __ubsan_default_options() { return "print_stacktrace=1:exitcode=99"; }

/// Whatever a GL driver never frees would be reported as a leak if the driver were unloaded.
int dlclose(void* /*library*/) { return 0; }
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)
