#version 330 core
// The picture as the inspector shows it: moved clear of the panel, split, under a view, with the selection outlined.
uniform sampler2D picture;
uniform int shift;

#ifdef SPLIT
uniform sampler2D packed_picture;
uniform float split;
#endif
#ifdef VIEW
uniform sampler2D lens;
#endif
#ifdef OUTLINE
uniform sampler2D mask;
uniform int thickness;

float covered(ivec2 texel) { return texelFetch(mask, clamp(texel, ivec2(0), textureSize(mask, 0) - 1), 0).a; }
#endif

out vec4 color;

void main() {
    ivec2 texel = min(ivec2(gl_FragCoord.xy) + ivec2(shift, 0), textureSize(picture, 0) - 1);
    color = texelFetch(picture, texel, 0);
    bool inspected = true;
#ifdef SPLIT
    inspected = gl_FragCoord.x > split;
    if (inspected) color = texelFetch(packed_picture, texel, 0);
#endif
#ifdef VIEW
    vec4 over = inspected ? texelFetch(lens, texel, 0) : vec4(0.0);
    color = color * (1.0 - over.a) + over;
#endif
#ifdef OUTLINE
    ivec2 step = ivec2(thickness, 0);
    float around = covered(texel + step) + covered(texel - step) + covered(texel + step.yx) + covered(texel - step.yx);
    color = mix(color, vec4(0.36, 0.66, 1.0, 1.0), min(around, 1.0) * (1.0 - covered(texel)));
#endif
}
