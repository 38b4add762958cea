// GLSL lets a shader sample a texture inside any branch.
diagnostic(off, derivative_uniformity);
