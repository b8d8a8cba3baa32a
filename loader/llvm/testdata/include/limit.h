static inline int limit(int x) { return x > 255 ? 255 : x; }
