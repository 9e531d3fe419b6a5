#include "fcontext.h"

#include <stdlib.h>
#include <ucontext.h>

/* Unoptimised code needs more stack than NLE asks for. */
#define STACK_FACTOR 16

static ucontext_t caller, game;
static void (*game_entry)(fcontext_transfer_t);
static fcontext_transfer_t transfer;

fcontext_stack_t create_fcontext_stack(size_t size)
{
    return (fcontext_stack_t) { calloc(STACK_FACTOR, size), STACK_FACTOR * size };
}

void destroy_fcontext_stack(fcontext_stack_t *stack)
{
    free(stack->sptr);
}

static void enter(void)
{
    game_entry(transfer);
}

fcontext_t make_fcontext(void *stack, size_t size, void (*entry)(fcontext_transfer_t))
{
    getcontext(&game);
    game.uc_stack.ss_sp = stack;
    game.uc_stack.ss_size = size;
    game_entry = entry;
    makecontext(&game, enter, 0);
    return &game;
}

fcontext_transfer_t jump_fcontext(fcontext_t to, void *data)
{
    ucontext_t *from = to == &game ? &caller : &game;
    transfer = (fcontext_transfer_t) { from, data };
    swapcontext(from, to);
    return transfer;
}
