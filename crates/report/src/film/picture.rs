//! Making a screenshot small enough to be one of many in a page.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jpeg_encoder::{ColorType, Encoder};
use zune_png::PngDecoder;
use zune_png::zune_core::bytestream::ZCursor;
use zune_png::zune_core::options::DecoderOptions;

/// Flat art packs this small, and JPEG would only blur it.
const SMALL_PNG_BYTES: usize = 24_000;
/// In pixels.
const LONGEST_SIDE: usize = 800;
const LONGEST_SIDE_READ: usize = 8_192;
const QUALITY: u8 = 60;

/// A `data:` address for the picture.
pub fn address(png: &[u8]) -> String {
    let jpeg = (png.len() > SMALL_PNG_BYTES).then(|| as_jpeg(png)).flatten();
    match jpeg.filter(|jpeg| jpeg.len() < png.len()) {
        Some(jpeg) => format!("data:image/jpeg;base64,{}", STANDARD.encode(jpeg)),
        None => format!("data:image/png;base64,{}", STANDARD.encode(png)),
    }
}

fn as_jpeg(png: &[u8]) -> Option<Vec<u8>> {
    let options = DecoderOptions::default()
        .set_max_width(LONGEST_SIDE_READ)
        .set_max_height(LONGEST_SIDE_READ)
        .png_set_strip_to_8bit(true);
    let mut decoder = PngDecoder::new_with_options(ZCursor::new(png), options);
    let pixels = decoder.decode_raw().ok()?;
    let ((width, height), channels) =
        (decoder.dimensions()?, decoder.colorspace()?.num_components());
    let (colour, kept) = if channels < 3 { (ColorType::Luma, 1) } else { (ColorType::Rgb, 3) };
    let stride = width.max(height).div_ceil(LONGEST_SIDE);
    let rows = pixels.chunks_exact(width * channels).step_by(stride);
    let mut small = Vec::new();
    for pixel in rows.flat_map(|row| row.chunks_exact(channels).step_by(stride)) {
        small.extend_from_slice(&pixel[..kept]);
    }
    let [width, height] = [width, height].map(|side| side.div_ceil(stride) as u16);
    let mut jpeg = Vec::new();
    Encoder::new(&mut jpeg, QUALITY).encode(&small, width, height, colour).ok()?;
    Some(jpeg)
}
