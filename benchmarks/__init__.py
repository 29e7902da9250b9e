"""Made-up classes, and the benchmarks and the demo that grade them."""
