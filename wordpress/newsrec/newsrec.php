<?php
/**
 * Plugin Name: newsrec
 * Description: Keeps your own newsrec server in step with your posts, and shows its picks.
 * Version: 1.0.0
 * Requires at least: 6.1
 * Requires PHP: 7.4
 * Text Domain: newsrec
 * Update URI: false
 */

namespace Newsrec;

defined( 'ABSPATH' ) || exit;

require __DIR__ . '/includes/class-settings.php';
require __DIR__ . '/includes/class-client.php';
require __DIR__ . '/includes/class-posts.php';
require __DIR__ . '/includes/class-queue.php';
require __DIR__ . '/includes/class-changes.php';
require __DIR__ . '/includes/class-sender.php';
require __DIR__ . '/includes/class-background.php';
require __DIR__ . '/includes/class-widget.php';
require __DIR__ . '/includes/class-settings-page.php';

Changes::register( __FILE__ );
Background::register();
Widget::register( __FILE__ );
Settings_Page::register( __FILE__ );
