/* How much memory this process can have. */
#ifndef TROTH_API_MACHINE_H
#define TROTH_API_MACHINE_H

#include <stddef.h>

/* The lesser of `ulimit -v` and `ulimit -d` in bytes, or SIZE_MAX. */
size_t machine_address_space(void);

/* What those limits leave beyond what the process has mapped already, or SIZE_MAX. */
size_t machine_free_address_space(void);

/* The memory that is available, or the control group's limit if that is less. */
size_t machine_memory(void);

#endif
