/* The part of the fcontext library that NLE uses: one coroutine, which the game runs in. */
#ifndef FCONTEXT_H
#define FCONTEXT_H

#include <stddef.h>

typedef void *fcontext_t;

typedef struct {
    fcontext_t ctx;
    void *data;
} fcontext_transfer_t;

typedef struct {
    void *sptr;
    size_t ssize;
} fcontext_stack_t;

fcontext_stack_t create_fcontext_stack(size_t size);
void destroy_fcontext_stack(fcontext_stack_t *stack);
fcontext_t make_fcontext(void *stack, size_t size, void (*entry)(fcontext_transfer_t));
fcontext_transfer_t jump_fcontext(fcontext_t to, void *data);

#endif
