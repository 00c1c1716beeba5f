#include "cmake/precompiled.h"

#ifdef CATENA_FORMAT_INSTANCE
template CATENA_FORMAT_INSTANCE;
#endif
