// Many readers wrap one dataset in a composite. These functions unwrap it, and wrap the output alike.
#pragma once

#include <vector>

#include "vtkSmartPointer.h"

class vtkDataObject;
class vtkDataSet;

namespace kinema {

/// Whether `data` has no points and no rows.
bool isEmpty(vtkDataObject* data);

void makeEmpty(vtkDataObject* data);

/// A composite's blocks that have points; for a plain dataset, itself.
std::vector<vtkDataSet*> blocksOf(vtkDataObject* data);

/// A shallow copy that stays as it is when the pipeline reuses the original or its blocks.
vtkSmartPointer<vtkDataObject> snapshot(vtkDataObject* data);

/// Makes `output` a shallow copy of `input`, with the field data that passFieldData passes, and returns its
/// blocks.
std::vector<vtkDataSet*> passBlocks(vtkDataObject* input, vtkDataObject* output);

/// Makes `output` a shallow copy of `input`, and returns its one block, or null if it is empty.
vtkDataSet* passOnlyBlock(vtkDataObject* input, vtkDataObject* output);

}  // namespace kinema
