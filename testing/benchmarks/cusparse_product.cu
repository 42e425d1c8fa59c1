// cuSPARSE is called by name, so that building needs neither its header nor its library.
#include "cusparse_product.h"

#include <cstdlib>
#include <memory>

#include <library_types.h>

#include "core/devices/cuda_calls.cuh"
#include "core/error.h"
#include "core/operating_system.h"

namespace kinema::bench {
namespace {

// The values of its enumerations.
constexpr int notTransposed = 0;
constexpr int fromZero = 0;
constexpr int indices32 = 2;
constexpr int csrAlgorithms[] = {2, 3};

void* loadLibrary() {
  if (const char* chosen = std::getenv("KINEMA_CUSPARSE")) return os::openLibrary(chosen);
  for (const char* folder : {"", "/usr/local/cuda/lib64/"}) {
    for (const char* name : {"libcusparse.so.12", "libcusparse.so"}) {
      if (void* found = os::openLibrary(concat(folder, name))) return found;
    }
  }
  return nullptr;
}

void* library() {
  static void* const loaded = loadLibrary();
  return loaded;
}

/// The arguments must have exactly the function's types.
template <class... Arguments>
void call(const char* name, Arguments... arguments) {
  void* function = os::findSymbol(library(), name);
  if (function == nullptr)
    throw Error("This cuSPARSE has no ", name, ". Name a newer one in KINEMA_CUSPARSE.");
  const int status = reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
  if (status != 0) throw Error("", name, " failed with status ", status, ".");
}

using Handle = std::shared_ptr<void>;

template <class... Arguments>
Handle create(const char* maker, const char* destroyer, Arguments... arguments) {
  void* made = nullptr;
  call(maker, &made, arguments...);
  return {made, reinterpret_cast<int (*)(void*)>(os::findSymbol(library(), destroyer))};
}

class Product {
public:
  Product(Device& card, const CsrMatrix& matrix, const float* x, float* y, int algorithm)
      : algorithm_(algorithm),
        session_(create("cusparseCreate", "cusparseDestroy")),
        matrix_(create("cusparseCreateCsr", "cusparseDestroySpMat", matrix.rowCount, matrix.columnCount,
                       matrix.entryCount, matrix.starts.as<void>(), matrix.columns.as<void>(),
                       matrix.weights.as<void>(), indices32, indices32, fromZero, CUDA_R_32F)),
        x_(create("cusparseCreateDnVec", "cusparseDestroyDnVec", matrix.columnCount, x, CUDA_R_32F)),
        y_(create("cusparseCreateDnVec", "cusparseDestroyDnVec", matrix.rowCount, y, CUDA_R_32F)) {
    call("cusparseSetStream", session_.get(), cudaStream());
    std::size_t bytes = 0;
    callWith("cusparseSpMV_bufferSize", &bytes);
    scratch_ = card.allocate<char>(std::int64_t(bytes) + 1);
    const bool preprocesses = os::findSymbol(library(), "cusparseSpMV_preprocess") != nullptr;
    if (preprocesses) callWith("cusparseSpMV_preprocess", scratch_.as<void>());
    int version = 0;
    call("cusparseGetVersion", session_.get(), &version);
    method_ = concat("CSR_ALG", algorithm - 1, " of version ", version, preprocesses ? ", preprocessed" : "");
  }

  const std::string& method() const { return method_; }
  void operator()() const { callWith("cusparseSpMV", scratch_.as<void>()); }

private:
  void callWith(const char* name, void* last) const {
    const float one = 1;
    const float zero = 0;
    call(name, session_.get(), notTransposed, &one, matrix_.get(), x_.get(), &zero, y_.get(), CUDA_R_32F,
         algorithm_, last);
  }

  int algorithm_;
  Handle session_;
  Handle matrix_;
  Handle x_;
  Handle y_;
  Buffer scratch_;
  std::string method_;
};

}  // namespace

std::vector<CsrProduct> cusparseProducts(Device& card, const CsrMatrix& matrix, const float* x, float* y) {
  std::vector<CsrProduct> products;
  if (library() == nullptr) return products;
  for (const int algorithm : csrAlgorithms) {
    const Product product(card, matrix, x, y, algorithm);
    products.push_back({product.method(), product});
  }
  return products;
}

}  // namespace kinema::bench
