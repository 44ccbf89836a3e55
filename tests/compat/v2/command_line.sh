#!/usr/bin/env bash
# The options that 0.2 added. It runs the frameloom on PATH, in a folder that it may write.
set -euo pipefail

mkdir stills
frameloom run fluid --size 32x16 --frames 6 --fps 10 -o whole.mkv --codec ffv1 --dither off
frameloom run copy -i whole.mkv --start 0.1s --end 3 -o 'stills/%d.png' --on-damage continue
frameloom run copy -i stills -o 'large/{name}.webp' --output-size 2x --skip-existing
frameloom run copy -i stills/%d.png --keep-numbers -o 'stills/%d.exr' --bit-depth half --compression piz --output-color linear
frameloom run copy -i stills/1.exr --layer G --input-color linear -o green.png --output-size 64x
for part in 1 2; do
    frameloom run bloom -i whole.mkv --part $part/2 -o part$part.mkv --codec ffv1 --set intensity=0@0 --set intensity=2@5
done
frameloom join part1.mkv part2.mkv -i whole.mkv -o joined.mkv
frameloom run copy -i joined.mkv -o small.mp4 --bitrate 200k --encoder-option preset=fast --resume
frameloom run copy -i small.mp4 -o - --container raw --pixel-format rgb24 |
    frameloom run copy -i - --raw-input 32x16:rgb24 --lockstep -o - >frames.rgb
[[ $(wc -c <frames.rgb) == $((6 * 32 * 16 * 3)) && -s large/1.webp && -s large/2.webp && ! -e large/3.webp ]]

echo 'void mainImage(out vec4 color, vec2 at) { color = texture(iChannel1, at); }' >second.frag
frameloom run second.frag -i green.png --texture iChannel1=stills/1.png -o second.png --matrix-cores off --stats stats.json
grep -q '"matrix": *false' stats.json
