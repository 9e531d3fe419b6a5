/* NLE compresses only its terminal recordings, which are never asked for here. */
#include <stdlib.h>

#define BZ_OK 0
#define BZ2_bzWriteOpen(...) (abort(), NULL)
#define BZ2_bzWrite(...) abort()
#define BZ2_bzWriteClose(...) abort()
