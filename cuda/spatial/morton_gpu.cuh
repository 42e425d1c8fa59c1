#pragma once

#include "core/algorithms/for_each_gpu.cuh"
#include "spatial/radix_tree.h"

/// The kernels that sortByMortonKeys needs for one type of item.
#define KINEMA_MORTON_SORT_ON_DEVICE(Item)        \
  KINEMA_REDUCE_ITEMS_ON_DEVICE(BoundItems<Item>) \
  KINEMA_FOR_EACH_ON_DEVICE(KeyItems<Item>)       \
  KINEMA_REDUCE_ITEMS_ON_DEVICE(FindSplits<Item>) \
  KINEMA_FOR_EACH_ON_DEVICE(BoundRuns<Item>)      \
  KINEMA_FOR_EACH_ON_DEVICE(KeyRuns<Item>)
