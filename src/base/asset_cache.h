/* Finds immutable objects again by what they were made from. The cache holds no reference: an object stays in it for
 * as long as someone else holds it, as the old scene does while its successor loads. */
#pragma once

#include "base/file_set.h"
#include "base/object.h"

/* Makes the object, noting in `files` each file that it reads or misses. */
typedef void *AssetMaker(const void *recipe, FileSet *files, Error *error);

/* A new reference to the object for `key`, a hash of the recipe. It is made anew if there is none or one of its files
 * changed. Whether or not that succeeds, the files go into `reads`. */
void *asset_obtain(uint64_t key, AssetMaker *make, const void *recipe, FileSet *reads, Error *error);
