// The primitives of gpunet/kernels/team.py and tiles.py for a CUDA block. A team is the threads along x.

constexpr int WARP = 32;  // Also the width of a tile.

template <class T> struct Rows {
  T* data;
  long long stride;
  __device__ T* operator[](long long index) const { return data + index * stride; }
};

__device__ inline int add(int* array, long long index, long long amount) {
  return atomicAdd(array + index, (int)amount);
}

// In two's complement, unsigned addition is signed addition.
__device__ inline long long add(long long* array, long long index, long long amount) {
  if (amount == 0) return 0;  // Kernels add zeros to spare the CPU a branch; here they would queue.
  return (long long)atomicAdd((unsigned long long*)array + index, (unsigned long long)amount);
}

template <class T, class Combine> __device__ inline T team_reduce(T value, Combine combine) {
  __shared__ T of_warp[WARP];
  for (int distance = WARP / 2; distance > 0; distance /= 2)
    value = combine(value, __shfl_xor_sync(0xffffffffu, value, distance));
  if (threadIdx.x % WARP == 0) of_warp[threadIdx.x / WARP] = value;
  __syncthreads();
  value = of_warp[0];
  for (int warp = 1; warp < blockDim.x / WARP; ++warp) value = combine(value, of_warp[warp]);
  __syncthreads();
  return value;
}

struct Sum {
  template <class T> __device__ T operator()(T a, T b) const { return a + b; }
};

struct Greatest {
  template <class T> __device__ T operator()(T a, T b) const { return a < b ? b : a; }
};

__shared__ int list_length;

__device__ inline void clear_list() {
  if (threadIdx.x == 0) list_length = 0;
  __syncthreads();
}

template <class T> __device__ inline long long append_if(bool wanted, T* items, long long item) {
  if (wanted) items[atomicAdd(&list_length, 1)] = (T)item;
  return 0;
}

__device__ inline long long close_list() {
  __syncthreads();
  const int length = list_length;
  __syncthreads();
  clear_list();
  return length;
}

// What cupyx.jit calls for // and %. Kernels divide only by positive numbers.
template <class T> __device__ inline T _floor_divide(T a, T b) { return a / b - (a % b < 0); }
