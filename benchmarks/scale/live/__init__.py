"""Running the service from day to day: promotions, announcements and reports."""
