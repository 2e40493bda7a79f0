#version 330 core
in vec2 v_pixel;
flat in vec4 v_shape, v_paint, v_style; // the style is: whether it is a glyph, the corners' radius, the blur

uniform sampler2D atlas;

out vec4 color;

void main() {
    float coverage;
    if (v_style.x > 0.0) {
        // Blending sRGB numbers thins light text on a dark ground; the power gives its weight back.
        float ink = texelFetch(atlas, ivec2(v_pixel + v_shape.xy), 0).r;
        coverage = mix(ink, sqrt(ink), 0.5 * v_paint.g);
    } else {
        vec2 past = abs(v_pixel - (v_shape.xy + v_shape.zw) / 2.0) - (v_shape.zw - v_shape.xy) / 2.0 + v_style.y;
        float depth = v_style.y - length(max(past, 0.0)) - min(max(past.x, past.y), 0.0);
        coverage = smoothstep(-0.5, 0.5 + v_style.z, depth);
    }
    color = vec4(v_paint.rgb, v_paint.a * coverage);
}
