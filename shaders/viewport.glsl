layout(std140) uniform Viewport { uvec4 u_viewport_area; vec2 u_depth_range; };
#define u_viewport vec4(u_viewport_area)  // x, y, width, height
