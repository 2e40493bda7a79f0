#version 330 core
// Writes premultiplied colours, for stage.frag to lay over the picture.
#include <vaolab/inspector/heat.glsl>

const int DEPTH_ONLY = -1, COLOR = 1, ERROR = 2;

in vec3 vaolab_value;

uniform vec3 vaolab_settings; // x is the style, and y the top of the heat map
uniform vec4 vaolab_paint;

out vec4 color;

void main() {
    int style = int(vaolab_settings.x);
    // Lines that lie on a surface must win against it.
    gl_FragDepth = gl_FragCoord.z + (style == DEPTH_ONLY ? 1.5 * fwidth(gl_FragCoord.z) + 2e-7 : 0.0);
    if (style == DEPTH_ONLY) color = vec4(0.03, 0.035, 0.045, 0.6);
    else if (style == COLOR) color = vec4(vaolab_value, 1.0);
    else if (style == ERROR) color = vec4(heat(vaolab_value.x / max(vaolab_settings.y, 1e-30)), 1.0);
    else color = vaolab_paint;
}
