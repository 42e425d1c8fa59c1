#include "core/algorithms/for_each_gpu.cuh"
#include "gravity/mergers/contacts.h"

namespace kinema::device {

#define KINEMA_INSTANTIATE(Field)              \
  KINEMA_FOR_EACH_ON_DEVICE(BoundPaths<Field>) \
  KINEMA_REDUCE_ITEMS_ON_DEVICE(FindContacts<Field>)
KINEMA_FOR_EACH_GRAVITY_FIELD(KINEMA_INSTANTIATE)

}  // namespace kinema::device
