#pragma once

#include "store/files/system.h"

// Checks of LMDB's file, in its data version 1, that do without LMDB. It believes whatever its
// pages say: on damaged ones it may crash, or write over pages that are in use.
namespace catena {

// Throws unless LMDB can safely open the file. Reads only the two headers.
void check_lmdb_header(const File& file);

// Throws unless the latest commit is made of well-formed trees, and each page is either in one of
// them or free. Of a large value it reads only the first page. The commit's pages must not be
// reused meanwhile.
void check_lmdb_pages(const File& file);

}  // namespace catena
